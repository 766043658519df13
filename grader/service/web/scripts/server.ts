const facts = document.body.dataset;

export const assignmentApi = `/api/assignments/${facts.assignment}`;

/** The status is 0 if no reply came. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }

  /** Such a refusal says nothing about the request, which may succeed later. */
  get isPassing(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

export function withQuery(path: string, query: Record<string, string | number>): string {
  const pairs = Object.entries(query).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  return `${path}?${pairs.join("&")}`;
}

export async function call<Reply>(method: string, path: string, body?: BodyInit): Promise<Reply> {
  const headers = { Accept: "application/json", "X-CSRF-Token": facts.csrf ?? "" };
  const response = await fetch(path, { method, headers, body }).catch(() => {
    throw new Refusal("The server cannot be reached. Check your connection, and try again.", 0);
  });
  const reply = (await response.json().catch(() => null)) as (Reply & { error?: string }) | null;
  if (response.ok && reply) return reply;
  throw new Refusal(
    reply?.error ?? `The server answered ${response.status}. Try again in a moment.`,
    response.ok ? 0 : response.status,
  );
}
