const menu = document.querySelector("[data-js-menu]");

if (menu) {
  document.addEventListener("click", (event) => (menu.open &&= menu.contains(event.target)));
  document.addEventListener("keydown", (event) => (menu.open &&= event.key !== "Escape"));
}
