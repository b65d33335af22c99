import * as monaco from 'monaco-editor/editor';
import type { Diagnostic } from '../../core/diagnostics.ts';
import { normalizeText } from '../../core/source/decode.ts';
import type { SourceFile } from '../../core/source/files.ts';
import type { GutterPart, LineMark, LineNote, OnGutter, OnHover } from './marks.ts';
import { showNotes } from './notes.ts';

const { MarkerSeverity } = monaco;
const SEVERITIES = {
  error: MarkerSeverity.Error,
  warning: MarkerSeverity.Warning,
  note: MarkerSeverity.Info,
};

const { MouseTargetType } = monaco.editor;
const GUTTER_PARTS: Partial<Record<monaco.editor.MouseTargetType, GutterPart>> = {
  [MouseTargetType.GUTTER_GLYPH_MARGIN]: 'glyph',
  [MouseTargetType.GUTTER_LINE_NUMBERS]: 'number',
  [MouseTargetType.GUTTER_LINE_DECORATIONS]: 'strip',
};

/** Below this share of its old text left, a file counts as pasted over. */
const KEPT_WHEN_REPLACED = 0.5;

const OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  model: null,
  automaticLayout: true,
  fontFamily: getComputedStyle(document.documentElement).getPropertyValue('--mono'),
  fontSize: 14,
  lineHeight: 22,
  lineNumbersMinChars: 3,
  padding: { top: 10, bottom: 14 },
  // A scroll bar that changes the height scrolls the text in mid-render, and Monaco then numbers the lines one off.
  scrollbar: { ignoreHorizontalScrollbarInContentHeight: true },
  minimap: { enabled: false },
  guides: { indentation: false },
  hideCursorInOverviewRuler: true,
  scrollBeyondLastLine: false,
  overviewRulerBorder: false,
  fixedOverflowWidgets: true,
  wordBasedSuggestions: 'off',
  acceptSuggestionOnEnter: 'smart',
  // A plain textarea is what phones' keyboards, screen readers and test drivers know best.
  editContext: false,
};

interface Document {
  model: monaco.editor.ITextModel;
  view: monaco.editor.ICodeEditorViewState | null;
  /** The ids of each owner's decorations. */
  marks: Map<string, string[]>;
}

interface Look {
  dark: boolean;
  wrap: boolean;
  glyphs?: boolean;
  isReadOnly?: boolean;
  /** Of the type. */
  scale?: number;
}

export type OnEdit = (name: string, text: string, replaced: boolean) => void;

/** One Monaco editor over a set of files, each with its own undo history and cursor. */
export class Editor {
  private readonly editor: monaco.editor.IStandaloneCodeEditor;
  private readonly documents = new Map<string, Document>();
  private tints: monaco.editor.IEditorDecorationsCollection | undefined;
  private hover: monaco.IDisposable | undefined;
  private shown = '';
  private isSyncing = false;

  constructor(element: HTMLElement, ariaLabel: string, onEdit: OnEdit) {
    this.editor = monaco.editor.create(element, { ...OPTIONS, ariaLabel });
    // Tab indents, so Escape lets the next one leave, as in other editors on the web.
    this.editor.onKeyDown(({ keyCode }) => {
      const { Escape, Tab, Shift } = monaco.KeyCode;
      if (keyCode !== Tab && keyCode !== Shift)
        this.editor.updateOptions({ tabFocusMode: keyCode === Escape });
    });
    this.editor.onDidBlurEditorText(() => this.editor.updateOptions({ tabFocusMode: false }));
    this.editor.onDidChangeModelContent(({ changes }) => {
      if (this.isSyncing) return;
      const text = this.editor.getValue({ lineEnding: '\n', preserveBOM: false });
      const added = changes.reduce((total, change) => total + change.text.length, 0);
      onEdit(this.shown, text, text.length - added <= text.length * KEPT_WHEN_REPLACED);
    });
  }

  /** Brings the editor into line with the files. Text changed elsewhere can be undone here. */
  sync(files: readonly SourceFile[], active: string, language: string): void {
    const { documents, editor } = this;
    const isGone = (name: string): boolean => files.every((file) => file.name !== name);
    const current = documents.get(this.shown);
    if (current) current.view = editor.saveViewState();
    // A renamed file keeps its history.
    if (current && isGone(this.shown) && !documents.has(active)) {
      documents.set(active, current).delete(this.shown);
    }
    for (const [name, { model }] of documents)
      if (isGone(name) && documents.delete(name)) model.dispose();

    this.isSyncing = true;
    for (const { name, text } of files) {
      if (!documents.has(name))
        documents.set(name, { model: createModel(text), view: null, marks: new Map() });
      const { model } = documents.get(name)!;
      monaco.editor.setModelLanguage(model, language);
      if (model.getValue() === normalizeText(text) || model.getValue() === text) continue;
      model.pushStackElement();
      model.pushEditOperations([], [{ range: model.getFullModelRange(), text }], () => null);
      model.pushStackElement();
    }
    this.isSyncing = false;

    const next = documents.get(active)!;
    this.shown = active;
    if (editor.getModel() === next.model) return;
    editor.setModel(next.model);
    editor.restoreViewState(next.view);
  }

  /** Replaces the markers that `owner` set before. Those in place move with later edits. */
  mark(owner: string, diagnostics: readonly Diagnostic[]): void {
    for (const [name, { model }] of this.documents) {
      const own = diagnostics.filter(({ file, line }) => file === name && line !== null);
      monaco.editor.setModelMarkers(
        model,
        owner,
        own.map((entry) => markerFor(entry, model)),
      );
    }
  }

  /** Colours lines of the file in view, each by its CSS class. */
  tint(classes: ReadonlyMap<number, string>): void {
    this.tints ??= this.editor.createDecorationsCollection();
    this.tints.set(
      [...classes].map(([line, className]) => ({
        range: new monaco.Range(line, 1, line, 1),
        options: { isWholeLine: true, className },
      })),
    );
  }

  /** Replaces the lines that `owner` decorated before. Those in place move with later edits. */
  decorate(owner: string, marks: readonly LineMark[]): void {
    for (const [name, { model, marks: ids }] of this.documents) {
      const own = marks.filter(({ file, line }) => file === name && line <= model.getLineCount());
      ids.set(
        owner,
        model.deltaDecorations(
          ids.get(owner) ?? [],
          own.map((mark) => decorationFor(mark, model)),
        ),
      );
      const revealed = name === this.shown && own.find(({ isRevealed }) => isRevealed);
      if (revealed)
        this.editor.revealPositionInCenterIfOutsideViewport({
          lineNumber: revealed.line,
          column: 1,
        });
    }
  }

  /** Shows notes under lines of the file in view, until the function that it gives is called. */
  annotate(notes: readonly LineNote[]): () => void {
    return showNotes(this.editor, notes);
  }

  onGutter(listener: OnGutter): void {
    this.editor.onMouseDown(({ event, target: { type, position } }) => {
      const part = GUTTER_PARTS[type];
      if (part && position) listener(position.lineNumber, part, event.rightButton);
    });
  }

  onHover(listener: OnHover): void {
    this.hover = monaco.languages.registerHoverProvider('*', {
      provideHover: async (model, { lineNumber: line, column }) => {
        if (model !== this.editor.getModel()) return undefined;
        const text = model.getLineContent(line);
        const code = await listener({ file: this.shown, line, column, text });
        // Indented, since a fence could be closed by what is in it.
        return code ? { contents: [{ value: code.replace(/^/gm, '    ') }] } : undefined;
      },
    });
  }

  /** For moves by the mouse or the keyboard. */
  onCursor(listener: (line: number) => void): void {
    this.editor.onDidChangeCursorPosition(({ position, source }) => {
      if (source === 'mouse' || source === 'keyboard') listener(position.lineNumber);
    });
  }

  /** Goes on from the plain code that stood in for it, with no empty frame between. */
  takeOver(scrollTop: number, hasFocus: boolean): void {
    if (scrollTop > 0) this.editor.setScrollTop(scrollTop);
    if (hasFocus) this.editor.focus();
    // This colours the lines in view now, and not when the page is next idle.
    this.editor.handleInitialized?.();
    this.editor.render();
  }

  reveal(lineNumber: number, column: number): void {
    this.editor.setPosition({ lineNumber, column });
    this.editor.revealPositionInCenterIfOutsideViewport({ lineNumber, column });
    this.editor.focus();
  }

  setLook({ dark, wrap, glyphs = false, isReadOnly = false, scale = 1 }: Look): void {
    monaco.editor.setTheme(dark ? 'lanewise-dark' : 'lanewise-light');
    this.editor.updateOptions({
      wordWrap: wrap ? 'on' : 'off',
      wrappingIndent: 'indent',
      glyphMargin: glyphs,
      readOnly: isReadOnly,
      fontSize: OPTIONS.fontSize! * scale,
      lineHeight: OPTIONS.lineHeight! * scale,
    });
  }

  dispose(): void {
    this.hover?.dispose();
    this.editor.dispose();
    for (const { model } of this.documents.values()) model.dispose();
  }
}

function createModel(text: string): monaco.editor.ITextModel {
  const model = monaco.editor.createModel(text);
  model.setEOL(monaco.editor.EndOfLineSequence.LF);
  model.updateOptions({
    tabSize: 2,
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  return model;
}

function decorationFor(
  mark: LineMark,
  model: monaco.editor.ITextModel,
): monaco.editor.IModelDeltaDecoration {
  const { line, className, stripClass, arrowClass, glyphClass, hover, after } = mark;
  if (after !== undefined) {
    const end = model.getLineMaxColumn(line);
    const text = { content: `   ${after}`, inlineClassName: 'inline-values' };
    return {
      range: new monaco.Range(line, end, line, end),
      options: { after: text, showIfCollapsed: true },
    };
  }
  return {
    range: new monaco.Range(line, 1, line, 1),
    options: {
      isWholeLine: glyphClass === undefined,
      className,
      linesDecorationsClassName: stripClass,
      firstLineDecorationClassName: arrowClass,
      linesDecorationsTooltip: hover,
      glyphMarginClassName: glyphClass,
      // The hover takes Markdown.
      glyphMarginHoverMessage: hover ? { value: hover.replace(/[^\w\s]/g, '\\$&') } : null,
      stickiness: monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges,
    },
  };
}

/** Underlines the word at the column, or the whole line where there is no column. */
function markerFor(entry: Diagnostic, model: monaco.editor.ITextModel): monaco.editor.IMarkerData {
  const { lineNumber, column } = model.validatePosition({
    lineNumber: entry.line!,
    column: entry.column ?? 1,
  });
  const word = /^"?\w+"?/.exec(model.getLineContent(lineNumber).slice(column - 1))?.[0];
  const wholeLine = entry.column === null;
  return {
    severity: SEVERITIES[entry.severity],
    message: [entry.message, ...entry.related.map(({ message }) => message)].join('\n'),
    code: entry.code === 'compiler' ? undefined : entry.code,
    startLineNumber: lineNumber,
    endLineNumber: lineNumber,
    startColumn: wholeLine ? model.getLineFirstNonWhitespaceColumn(lineNumber) : column,
    endColumn: wholeLine ? model.getLineMaxColumn(lineNumber) : column + (word?.length ?? 1),
  };
}
