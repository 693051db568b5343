// The first script of every page. It keeps errors where they outlast the page and need no network.

{
  const note = (error) => (localStorage.errors = `${localStorage.errors ?? ""}${location.pathname}: ${error}\n`);
  const describe = ({ message, filename, lineno, target }) =>
    message ? `${message} (${filename}:${lineno})` : `${target.src ?? target.href} did not load`;
  addEventListener("error", (event) => note(describe(event)), true);
  addEventListener("unhandledrejection", ({ reason }) => note(`${reason} (${reason?.stack})`));
  addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) => note(`${violatedDirective} refused ${blockedURI}`));
}
