import { createHmac } from "node:crypto";

export const IN_AN_HOUR = Math.floor(Date.now() / 1000) + 3600;

const signWithSecret = (text) => createHmac("sha256", "jwt-secret").update(text).digest();

/** The `Authorization` header of a JWT with `claims`. `signer` returns the signature of its argument. */
export function bearer(claims, alg = "HS256", signer = signWithSecret, kid = undefined) {
  const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const text = `${encode({ alg, kid })}.${encode({ exp: IN_AN_HOUR, ...claims })}`;
  return { authorization: `Bearer ${text}.${Buffer.from(signer(text)).toString("base64url")}` };
}
