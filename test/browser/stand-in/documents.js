// What the stand-in editor's three kinds of document share. Each adds itself here, with how to `load` it from a test's
// description and `show` it as one, its `api` for plugins, and what a `person` can do in it.
window.documentTypes = {};

/** Methods of the real API, whose calls are only noted in `doc.calls`, as "subject: Method(arguments)". */
window.recorder = (subject, names, result = () => true) =>
  Object.fromEntries(
    names.split(" ").map((name) => [
      name,
      (...args) => {
        doc.calls.push(`${subject()}: ${name}(${JSON.stringify(args).slice(1, -1)})`);
        return result();
      },
    ]),
  );

/** A drawing is known by its `name`. A picture must be data, or the editor would fetch it. */
window.drawingNamed = (name) => ({ name, ...recorder(() => name, "SetTitle SetPosition SetSize") });
window.pictureOf = (url, width, height) => `${url.split(";")[0]} ${width / 36_000}x${height / 36_000}`;
window.drawingApi = {
  CreateImage: (...args) => drawingNamed(pictureOf(...args)),
  CreateChart: (type, values, names, categories) => drawingNamed(`${type} of ${names}: ${categories} ${values}`),
};
