// Runs before the first paint, so that a chosen theme never flashes the other. `shell/preferences.ts` writes it.
document.documentElement.dataset.theme =
  JSON.parse(localStorage.getItem("coppice.preferences"))?.state.theme ?? "system";
