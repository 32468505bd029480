// Talks to the server. Writes go one at a time and in order, so the page need not wait for them.

export const link = {
  pending: 0, // writes that the server has not yet confirmed
  isLost: false, // the server did not answer the last request
  stamp: "", // the state of the gradebook that the page shows
};
let last = Promise.resolve();

export async function call(path, body) {
  const options = body ? { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : {};
  const response = await fetch(path, options).catch(() => null);
  const reply = await response?.json().catch(() => null);
  link.isLost = !reply;
  if (!reply) throw new Error("The server does not answer, so nothing more is being saved. Run spikecourse mark again, and open its new address.");
  if (reply.error) throw new Error(reply.error);
  if (body && String(reply.before) === link.stamp) link.stamp = String(reply.after);
  return reply;
}

export function inTurn(job) {
  link.pending++;
  const done = last.then(job).finally(() => link.pending--);
  last = done.catch(() => {});
  return done;
}

addEventListener("beforeunload", (event) => link.pending && event.preventDefault());
