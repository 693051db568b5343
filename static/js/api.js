// The REST API, as the signed-in person.

export class ApiError extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

// The cookie, unlike a token in the page, is still right after signing in again in another tab.
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}

// Resolves to the answer's JSON. Rejects with an ApiError, whose status is 0 if no answer came.
export async function call(url, { method = "GET", body } = {}) {
  let response;
  let data;
  try {
    response = await fetch(url, {
      method,
      body: body && JSON.stringify(body),
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      cache: "no-store",
      signal: AbortSignal.timeout(20_000),
    });
    data = response.status === 204 ? null : await response.json();
  } catch {
    throw new ApiError(response && !response.ok ? response.status : 0, "The server cannot be reached.");
  }
  if (!response.ok) throw new ApiError(response.status, data.detail ?? Object.values(data).flat().join(" "));
  return data;
}
