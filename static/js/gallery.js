document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-js-gallery] > button")) return;
  const slides = target.parentElement.firstElementChild;
  const [count, width] = [slides.children.length, slides.scrollWidth / slides.children.length];
  const next = (Math.round(Math.abs(slides.scrollLeft) / width) + Number(target.value) + count) % count;
  slides.scrollTo({ left: next * width * (slides.matches(":dir(rtl)") ? -1 : 1) });
});
