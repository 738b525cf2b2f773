// Ratings and form values, as the server stores them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deriveFormStatus } from "../../dist/sago.mjs";
import { refused, serve, visitor } from "./helpers.mjs";

test("a conversation carries each answer's rating, and a later rating keeps the comment", async (t) => {
  const me = visitor(await serve(t));
  const { id, thread } = await me.ask("hi");
  await me.ask("hi", { conversation_id: thread });
  const comment = "Old price.";
  for (const [submitted, expected = submitted] of [
    [{ rating: "positive" }],
    [{ rating: "negative", reasons: ["inaccurate"], comment }],
    [
      { rating: "negative", reasons: ["incomplete"] },
      { rating: "negative", reasons: ["incomplete"], comment },
    ],
    [
      { rating: "negative", comment: "" },
      { rating: "negative", reasons: ["incomplete"], comment },
    ],
    [{ rating: "positive" }, { rating: "positive", comment }],
    [{ rating: "positive", comment: "Fixed." }],
  ]) {
    assert.equal((await me.post(`messages/${id}/feedback`, submitted)).status, 204);
    const ratings = (await me.messages(thread)).map(({ feedback }) => feedback);
    assert.deepEqual(ratings, [undefined, expected, undefined, undefined]);
  }
});

test("the server accepts exactly the forms that the client reports as complete", async (t) => {
  const config = `[forms.signup.schema]
    required = ["plan", "seats"]
    properties.plan = { type = "string" }
    properties.seats = { type = "integer", requiredWhen = { property = "plan", value = "team" } }
    properties.company = { type = "string", requiredWhen = { property = "seats", op = ">", value = 9 } }`;
  const me = visitor(await serve(t, { config }));
  const { schema } = await (await me.get("forms/signup")).json();
  for (const [values, missingField] of [
    [{ plan: "solo" }],
    [{ plan: "team", seats: 0 }],
    [{ plan: "team" }, "seats"],
    [{ plan: "team", seats: 10 }, "company"],
    [{ plan: "" }, "plan"],
  ]) {
    assert.equal(deriveFormStatus(schema, values).missing[0], missingField);
    const response = await me.post("forms/submit", { name: "signup", values });
    if (missingField) assert.equal((await refused(response, 422, "validation_error")).param, missingField);
    else assert.equal(response.status, 200);
  }
});
