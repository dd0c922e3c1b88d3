@import java.util.List
@param String title
@param gg.jte.Content content
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Loadlock</title>
  <link rel="icon" href="/assets/logo.svg">
  <link rel="stylesheet" href="/assets/base.css">
  <link rel="stylesheet" href="/assets/parts.css">
  <script src="/assets/console.js"></script>
</head>
<body>
  @template.part.icons()
  ${content}
  <dialog class="card" aria-labelledby="dialog-title"></dialog>
  <div class="toast" role="status"></div>
  <template id="problem">@template.part.problem(reasons = List.of(""))</template>
  <template id="failure">
    @template.part.dialogTitle(title = "")
    <div class="body stack">
      <strong data-fault>This could not be loaded.</strong>
      <div class="problem"></div>
    </div>
    <footer>
      <button class="button" type="button" data-close>Close</button>
      <button class="button primary" type="button" data-retry data-fault autofocus>Try again</button>
    </footer>
  </template>
</body>
</html>
