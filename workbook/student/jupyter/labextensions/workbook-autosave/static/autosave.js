// Saves every two seconds. JupyterLab's own timer will not do at that pace: it backs off after a
// slow save, and when two saves overlap it reports that the file has changed on disk.
// This imports nothing, so it needs no build.
(() => {
  const watched = new WeakSet();

  async function keepSaved(context) {
    if (watched.has(context)) return;
    watched.add(context);
    const save = context.save.bind(context);
    let latest = Promise.resolve();
    context.save = () => (latest = latest.then(save, save)); // Ctrl+S and Validate queue up too
    while (!context.isDisposed) {
      if (context.isReady && context.model.dirty && context.contentsModel.writable) {
        await context.save().catch(() => {}); // JupyterLab has shown the error
      }
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }

  const plugin = {
    id: "workbook-autosave:plugin",
    autoStart: true,
    activate(app) {
      const extension = {
        createNew(_, context) {
          keepSaved(context);
          return { dispose() {} };
        },
      };
      for (const kind of ["Notebook", "Editor"]) app.docRegistry.addWidgetExtension(kind, extension);
    },
  };

  // What JupyterLab expects of a prebuilt extension.
  (window._JUPYTERLAB ??= {})["workbook-autosave"] = { init() {}, get: async () => () => plugin };
})();
