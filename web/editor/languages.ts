import * as monaco from 'monaco-editor/editor';
import * as cpp from 'monaco-editor/languages/definitions/cpp/cpp';
import * as wgsl from 'monaco-editor/languages/definitions/wgsl/wgsl';
import { findLookalikes, PASTED_CHARACTER } from '../../core/source/typography.ts';
import { VOCABULARIES } from './builtins/all.ts';
import type { Vocabulary } from './builtins/vocabulary.ts';

const { languages } = monaco;

const JSON_GRAMMAR: monaco.languages.IMonarchLanguage = {
  tokenizer: {
    root: [
      [/"(?:[^"\\]|\\.)*"(?=\s*:)/, 'builtin'],
      // A string that is not closed still matches, so that its line is not scanned from each quote.
      [/"(?:[^"\\]|\\.)*"?/, 'string'],
      [/-?\d[\d.eE+-]*/, 'number'],
      [/true|false|null/, 'keyword'],
    ],
  },
};

/** Monaco's grammar has those of Microsoft's dialects too, which here are common names. */
const NOT_KEYWORDS =
  'array cpu delegate each event in interface internal literal partial property ref where'.split(
    ' ',
  );
const CPP = {
  ...cpp.language,
  keywords: cpp.language.keywords.filter((word) => !NOT_KEYWORDS.includes(word)),
};

function cGrammar({ keywords, builtins }: Vocabulary): monaco.languages.IMonarchLanguage {
  const { tokenizer } = CPP;
  const builtin: monaco.languages.IMonarchLanguageRule = [
    new RegExp(`(?:${[...builtins.keys()].join('|')})\\b`),
    'builtin',
  ];
  return {
    ...CPP,
    keywords: [...CPP.keywords, ...keywords],
    tokenizer: { ...tokenizer, root: [builtin, ...tokenizer.root!] },
  };
}

export function registerLanguages(): void {
  languages.register({ id: 'json' });
  languages.setMonarchTokensProvider('json', JSON_GRAMMAR);
  languages.setLanguageConfiguration('json', { ...cpp.conf, comments: undefined });
  languages.register({ id: 'cpp' });
  languages.setMonarchTokensProvider('cpp', CPP);
  languages.setLanguageConfiguration('cpp', cpp.conf);
  languages.registerCodeActionProvider('cpp', { provideCodeActions: offerPlainCharacters });
  for (const [id, vocabulary] of Object.entries(VOCABULARIES)) {
    languages.register({ id });
    languages.setLanguageConfiguration(id, id === 'wgsl' ? wgsl.conf : cpp.conf);
    languages.setMonarchTokensProvider(id, id === 'wgsl' ? wgsl.language : cGrammar(vocabulary));
    languages.registerHoverProvider(id, hoverFor(id, vocabulary));
    languages.registerCompletionItemProvider(id, completionFor(vocabulary));
    languages.registerCodeActionProvider(id, { provideCodeActions: offerPlainCharacters });
  }
}

function hoverFor(id: string, { builtins }: Vocabulary): monaco.languages.HoverProvider {
  return {
    provideHover(model, position) {
      const builtin = builtins.get(model.getWordAtPosition(position)?.word ?? '');
      return (
        builtin && {
          contents: [
            { value: `\`\`\`${id}\n${builtin.signature}\n\`\`\`` },
            { value: builtin.about },
          ],
        }
      );
    },
  };
}

function completionFor({
  keywords,
  builtins,
}: Vocabulary): monaco.languages.CompletionItemProvider {
  const { Function: call, Variable, Keyword, Text, Field } = languages.CompletionItemKind;
  return {
    triggerCharacters: ['.'],
    provideCompletionItems(model, position) {
      const { lineNumber } = position;
      const { word: typed, startColumn, endColumn } = model.getWordUntilPosition(position);
      const range = new monaco.Range(lineNumber, startColumn, lineNumber, endColumn);
      const item = (
        label: string,
        kind: monaco.languages.CompletionItemKind,
      ): monaco.languages.CompletionItem => ({ label, kind, insertText: label, range });
      const before = model.getLineContent(lineNumber).slice(0, startColumn - 1);
      if (/(?:Idx|Dim)\.$/.test(before))
        return { suggestions: ['x', 'y', 'z'].map((axis) => item(axis, Field)) };
      if (!typed) return { suggestions: [] };

      const words = new Set(model.getValue().match(/\b[A-Za-z_]\w{2,}/g));
      const own = [...words].filter(
        (word) => word !== typed && !builtins.has(word) && !keywords.includes(word),
      );
      const known = [...builtins].map(([name, { signature, about }]) => ({
        ...item(name, signature.includes('(') ? call : Variable),
        detail: signature,
        documentation: about,
      }));
      return {
        suggestions: [
          ...known,
          ...keywords.map((word) => item(word, Keyword)),
          ...own.map((word) => item(word, Text)),
        ],
      };
    },
  };
}

function offerPlainCharacters(
  model: monaco.editor.ITextModel,
  _range: monaco.Range,
  { markers }: monaco.languages.CodeActionContext,
): monaco.languages.CodeActionList {
  const diagnostics = markers.filter(({ code }) => code === PASTED_CHARACTER);
  const edits = findLookalikes(model.getValue()).map(({ offset, replacement }) => {
    const range = monaco.Range.fromPositions(
      model.getPositionAt(offset),
      model.getPositionAt(offset + 1),
    );
    return {
      resource: model.uri,
      versionId: model.getVersionId(),
      textEdit: { range, text: replacement },
    };
  });
  const fix = {
    title: 'Replace all pasted characters',
    kind: 'quickfix',
    isPreferred: true,
    diagnostics,
    edit: { edits },
  };
  return { actions: diagnostics.length > 0 ? [fix] : [], dispose: () => undefined };
}
