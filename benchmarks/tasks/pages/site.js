// Every control that has an effect tells the server, which is how a task is checked.
function send(action, value, message) {
  fetch("/", { method: "POST", body: JSON.stringify({ action, value }), keepalive: true });
  document.querySelector("[role=status]").textContent = message;
}

function sendForm(event, action, message) {
  event.preventDefault();
  const data = new FormData(event.target);
  const text = (value) => value.name ?? value.trim();
  const entries = [...data.keys()].map((name) => [name, data.getAll(name).map(text).join(", ")]);
  send(action, Object.fromEntries(entries), message);
}
