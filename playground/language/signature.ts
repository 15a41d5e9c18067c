// The signature of the call that is being typed.
import { showSignatureHelp, signatureHelp } from "@codemirror/lsp-client";
import { ViewPlugin, type ViewUpdate } from "@codemirror/view";

const PAUSE_MILLISECONDS = 250;

function beginsArgument({ state, transactions }: ViewUpdate): boolean {
  const { head } = state.selection.main;
  return transactions.some((change) => change.isUserEvent("input.type")) && /[(,]/.test(state.sliceDoc(head - 1, head));
}

// The client library drops an answer that the next keystroke overtakes, so a quick typist would never see one.
const askAgainAtPause = ViewPlugin.define((view) => {
  let timer: number | undefined;
  const ask = () => {
    timer = undefined;
    if (view.hasFocus) showSignatureHelp(view);
  };
  return {
    update(update) {
      if (!update.docChanged || (timer === undefined && !beginsArgument(update))) return;
      clearTimeout(timer);
      timer = window.setTimeout(ask, PAUSE_MILLISECONDS);
    },
    destroy: () => clearTimeout(timer),
  };
});

export const signature = [signatureHelp(), askAgainAtPause];
