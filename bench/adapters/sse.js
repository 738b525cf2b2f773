/** Posts a question and yields the text that each network read brings. */
export async function* readAnswer(baseUrl, question, signal) {
  const response = await fetch(`${baseUrl}/text`, { method: "POST", body: JSON.stringify({ question }), signal });
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const events = (rest + decoder.decode(read.value, { stream: true })).split("\n\n");
    rest = events.pop();
    yield events.map((event) => JSON.parse(event.slice("data: ".length)).text).join("");
  }
}
