// The stand-in editor's presentation. A slide's `title`, `body`, `notes` and other `shapes` are lists of paragraphs.
// `selection` is the index of the current slide.
(() => {
  const EMPTY = { title: [""], body: [""], shapes: [], table: [], notes: [""] };
  const newSlide = (given) => structuredClone({ ...EMPTY, ...given, id: String(Math.random()) });

  function paragraphApi(paragraphs = [""], index = 0) {
    return {
      text: () => paragraphs[index],
      AddText: (text) => paragraphs.splice(index, 1, paragraphs[index] + text) && { SetBold() {} },
      GetElementsCount: () => 0,
      Copy: () => paragraphApi([paragraphs[index]]),
      RemoveAllElements: () => paragraphs.splice(index, 1, ""),
    };
  }

  const shapeApi = (paragraphs, type) => ({
    GetPlaceholder: () => type && { GetType: () => type },
    GetContent: () => ({
      GetText: () => paragraphs.map((text) => `${text}\r\n`).join(""),
      GetElementsCount: () => paragraphs.length,
      GetElement: (index) => paragraphApi(paragraphs, index),
      Push: (paragraph) => paragraphs.push(paragraph.text()),
      RemoveElement: (index) => paragraphs.splice(index, 1),
    }),
  });
  const tableApi = (rows) => ({
    GetRow: (at) =>
      rows[at] && { GetCellsCount: () => rows[at].length, GetCell: (column) => shapeApi(rows[at][column]) },
  });

  function slideApi(slide) {
    const index = () => doc.slides.indexOf(slide);
    const subject = () => `slide ${index() + 1}`;
    return {
      slide,
      ...recorder(subject, "ApplyLayout SetBackground"),
      GetSlideIndex: index,
      GetLayout: () => ({ GetMaster: () => ({ GetLayoutByType: (type) => type }) }),
      // A placeholder for any content has no type.
      GetAllShapes: () => [
        shapeApi(slide.title, "title"),
        shapeApi(slide.body, "unknown"),
        ...slide.shapes.map((it) => shapeApi(it)),
      ],
      GetAllTables: () => [tableApi(slide.table.map((row) => row.map((text) => [text])))],
      GetNotesPage: () => ({ GetBodyShape: () => ({ ...shapeApi(slide.notes), GetInternalId: () => slide.id }) }),
      AddObject: ({ name, content = [] }) => doc.calls.push(`${subject()}: ${name} ${content}`.trim()),
      Duplicate: (at) => doc.slides.splice(at, 0, newSlide(slide)),
      Delete: () => doc.slides.splice(index(), 1),
    };
  }

  const presentation = {
    GetCurrentSlide: () => slideApi(doc.slides[doc.selection]),
    GetAllSlides: () => doc.slides.map(slideApi),
    AddSlide: ({ slide }, at) => doc.slides.splice(at, 0, slide),
    GetWidth: () => 300 * 36_000,
    GetHeight: () => 200 * 36_000,
  };
  const PAINTS = ["RGBColor", "SchemeColor", "SolidFill", "GradientStop", "LinearGradientFill"];

  documentTypes.slide = {
    load: ({ slides = [{}], selection = 0 }) => ({ slides: slides.map(newSlide), selection, calls: [] }),
    show: () => doc,
    api: {
      ...drawingApi,
      ...Object.fromEntries(PAINTS.map((name) => [`Create${name}`, (...parts) => parts.join(" ")])),
      GetPresentation: () => presentation,
      CreateParagraph: () => paragraphApi(),
      CreateSlide: () => slideApi(newSlide()),
      CreateShape(type) {
        const content = [""];
        return { ...drawingNamed(type), ...shapeApi(content), content };
      },
      CreateTable(columns, rows) {
        const content = Array.from({ length: rows }, () => Array.from({ length: columns }, () => [""]));
        return { ...drawingNamed("table"), ...tableApi(content), content };
      },
    },
    person: {
      click: (selection) => Object.assign(doc, { selection }),
      type: (text) => doc.slides[doc.selection].title.push(text),
      moveSlide: (from, to) => doc.slides.splice(to, 0, ...doc.slides.splice(from, 1)),
      deleteSlide: (index) => doc.slides.splice(index, 1),
    },
  };
})();
