// Comforts for forms. Every form also works without them.
"use strict";

function completeConcepts(list) {
  let latest = "";
  document.addEventListener("input", async ({ target, inputType }) => {
    if (target.list !== list || !inputType || inputType === "insertReplacementText") return;
    const name = (latest = target.value.trim());
    if (name.length < 2) return list.replaceChildren();
    const concepts = await fetch(`${list.dataset.source}?${new URLSearchParams({ name })}`)
      .then((response) => (response.ok ? response.json() : []))
      .catch(() => []); // leaving the page may cut the answer off
    if (name !== latest) return;
    // Browsers hide an option unless it holds the typed text, as one found by another of its names may not.
    const hint = (label) => (label.toLowerCase().includes(name.toLowerCase()) ? "" : name);
    // A label that several concepts share does not say which was picked, but an IRI does.
    const isShared = (label) => concepts.filter((each) => each.label === label).length > 1;
    const option = ({ topic, label, domain }) =>
      isShared(label) ? new Option(`${label} (${domain}) ${hint(label)}`.trim(), topic) : new Option(hint(label), label);
    list.replaceChildren(...concepts.map(option));
  });
}

function acceptDrops(form) {
  const zone = form.querySelector(".drop");
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    form.elements.file.files = event.dataTransfer.files;
  });
}

function showProgress(form) {
  const [button, bar, status] = ["button", "progress", "[role=status]"].map((part) => form.querySelector(part));
  const show = (isBusy, text) => {
    button.disabled = isBusy;
    bar.hidden = !isBusy;
    status.textContent = text;
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.upload.onload = () => {
      bar.removeAttribute("value");
      show(true, "Checking, linking and storing…");
    };
    request.onerror = () => show(false, "The upload broke off. The file may be past the server's limit.");
    request.onload = () => {
      const outcome = document.getElementById("outcome");
      const answer = request.response?.querySelector("#outcome, main:not(:has(#outcome))");
      show(false, answer ? "" : `The server answered ${request.status} ${request.statusText}.`);
      outcome.replaceChildren(...(answer?.childNodes ?? []));
      outcome.focus();
      if (request.status === 200) form.elements.file.value = "";
      else form.querySelector("details").open = true;
    };
    request.open("POST", form.action);
    request.setRequestHeader("Accept", "text/html");
    request.responseType = "document";
    request.send(new FormData(form));
    show(true, "Sending…");
  });
}

completeConcepts(document.getElementById("concepts"));
for (const form of document.querySelectorAll("form#upload")) {
  acceptDrops(form);
  showProgress(form);
}
document.getElementById("workbench")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
});
