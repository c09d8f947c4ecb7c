// The stand-in editor's presentation. A slide has `shapes`, a `table` and `notes`, and `selection` is the current one.
(() => {
  const newSlide = (given) => ({ id: String(Math.random()), shapes: [], table: [], notes: [""], ...given });

  const contentApi = (paragraphs) => ({
    GetText: () => paragraphs.map((text) => `${text}\r\n`).join(""),
    GetElementsCount: () => paragraphs.length,
    GetElement: (index) => ({ AddText: (text) => paragraphs.splice(index, 1, paragraphs[index] + text) }),
    Push: () => paragraphs.push(""),
  });
  const shapeApi = (text) => ({ GetContent: () => contentApi(text.split("\n")) });
  const rowApi = (cells) => ({ GetCellsCount: () => cells.length, GetCell: (index) => shapeApi(cells[index]) });

  const slideApi = (slide) => ({
    GetAllShapes: () => slide.shapes.map(shapeApi),
    GetAllTables: () => [{ GetRow: (index) => (slide.table[index] ? rowApi(slide.table[index]) : null) }],
    GetNotesPage: () => ({
      GetBodyShape: () => ({ GetInternalId: () => slide.id, GetContent: () => contentApi(slide.notes) }),
    }),
  });

  const presentation = {
    GetCurrentSlide: () => slideApi(doc.slides[doc.selection]),
    GetAllSlides: () => doc.slides.map(slideApi),
  };

  documentTypes.slide = {
    load: ({ slides = [{}], selection = 0 }) => ({ slides: slides.map(newSlide), selection, calls: [] }),
    show: () => doc,
    api: { GetPresentation: () => presentation, CreateParagraph: () => ({}) },
    person: {
      click: (selection) => Object.assign(doc, { selection }),
      moveSlide: (from, to) => doc.slides.splice(to, 0, ...doc.slides.splice(from, 1)),
      deleteSlide: (index) => doc.slides.splice(index, 1),
    },
  };
})();
