/** Calls to the server. The token stays in the address, so that a reload keeps it. */

const token: string = new URLSearchParams(location.search).get("token") ?? "";

/** A call that was not carried out. Status 0 means that the server did not answer. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export async function call<T>(service: string, method: string, request: unknown = {}): Promise<T> {
  const response = await fetch(`/api/${service}/${method}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify(request),
  }).catch(() => {
    throw new Refusal(0, "The studio does not answer. Is it still running?");
  });
  const body = await response.json();
  if (!response.ok) throw new Refusal(response.status, body.message);
  return body;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
