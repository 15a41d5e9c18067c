; Each editor reads its own captures: @indent.begin and @indent.branch are Neovim's, @indent and @outdent Helix's,
; and @indent with @end Zed's.

(_ "{" "}" @end) @indent @indent.begin
(_ "[" "]" @end) @indent @indent.begin
(_ "(" ")" @end) @indent @indent.begin

["}" "]" ")"] @outdent @indent.branch @indent.end

[(string) (block_comment)] @indent.auto
