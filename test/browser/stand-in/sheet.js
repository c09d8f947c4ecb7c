// The stand-in editor's spreadsheet: one sheet, with `cells` and `comments` by address.
(() => {
  const addressOf = (row, column) => `${String.fromCharCode(65 + column)}${row + 1}`;

  function cellApi(address) {
    const typed = () => doc.cells[address] ?? "";
    const value = () => (typed().startsWith("=") ? "0" : typed());
    return {
      GetAddress: () => address,
      GetValue2: value,
      GetText: value,
      GetFormula: () => typed().replace(/^=/, "= "),
      GetComment: () =>
        doc.comments[address] && { AddReply: (text, author) => doc.comments[address].push({ text, author }) },
      AddComment: (text, author) =>
        text.trim() ? Object.assign(doc.comments, { [address]: [{ text, author }] }) : null,
    };
  }

  const sheet = {
    GetName: () => doc.name,
    GetActiveCell: () => cellApi(doc.selection.split(":")[0]),
    GetRangeByNumber: (row, column) => cellApi(addressOf(row, column)),
  };

  documentTypes.cell = {
    load: (given) => ({ name: "Sheet1", cells: {}, comments: {}, calls: [], selection: "A1", ...given }),
    show: () => doc,
    api: { GetActiveSheet: () => sheet, GetSheets: () => [sheet] },
    person: {
      click: (selection) => Object.assign(doc, { selection }),
      // An open group of actions does not keep a person out of a spreadsheet. It takes in what they type.
      type: (text) => Object.assign(doc.cells, { [doc.selection]: text }),
    },
  };
})();
