import { untrack } from 'svelte';
import { RunFailure, type Finding } from '../../core/diagnostics.ts';
import type { Breakpoint } from '../../ptx/debugger/view-types.ts';
import { IS_EMBED } from '../links/address.ts';
import type { AppState } from '../state/app.svelte.ts';
import { readSighting, withoutSighting, writeSighting, type Sighting } from './address.ts';
import type { Move } from './messages.ts';
import { movedLine } from './moved-lines.ts';
import type { Session } from './session.svelte.ts';

interface Element {
  buffer: string;
  index: number;
}

/** `shown` is the launch whose buffers a program's result has. */
function launchOf(move: Move, shown: number | undefined): number | undefined {
  if (move.kind === 'launch') return move.launch;
  if (move.kind === 'moment') return move.moment.launch;
  if (move.kind === 'bookmark') return move.bookmark.launch;
  return move.kind === 'written' ? shown : undefined;
}

/** What outlasts a debugging session, and the session if there is one. The rest is loaded with it. */
export class Debugging {
  isOn = $state(false);
  session: Session | undefined = $state.raw();
  breakpoints: Breakpoint[] = $state.raw([]);
  watches: string[] = $state.raw([]);
  /** What to show for every thread; the newest variable if it is undefined. */
  across: string | undefined = $state();
  isFollowingFocus = $state(false);
  /** The finding that was opened, and which of its sides was last gone to. */
  opened: { finding: Finding; side: number } | undefined = $state.raw();
  /** A breakpoint whose condition is to be typed. */
  toEdit: Breakpoint | undefined = $state.raw();
  cursorLine = $state(1);
  /** The position in the link that the page was opened with, until it is gone to. */
  private linked: { move: Move; opened: Debugging['opened'] } | undefined;
  private picked: (Element & { run: unknown }) | undefined = $state.raw();
  private starts = 0;

  constructor(private readonly app: AppState) {}

  /** Why this playground cannot be debugged, if it cannot. */
  get obstacle(): string | undefined {
    const { workspace, devices } = this.app;
    if (workspace.language === 'wgsl')
      return 'WGSL runs on your GPU, which a browser cannot stop or look into. The debugger is for CUDA and OpenCL, which it runs on the simulator.';
    if (workspace.dialect === 'opencl')
      return 'An OpenCL host program runs on a real driver, which cannot be stopped. To debug its kernel, put that in a playground of its own.';
    return devices.programGap;
  }

  /** The element of the result that was clicked last. */
  get element(): Element | undefined {
    return this.picked?.run === this.app.runs.latest ? this.picked : undefined;
  }

  /** The query that opens a link at this position. */
  get query(): string | undefined {
    const { breakpoints, watches, across, opened } = this;
    const bookmark = this.session?.view?.bookmark;
    const findings = this.app.runs.latest?.diagnostics.map(({ finding }) => finding) ?? [];
    const at = opened ? findings.indexOf(opened.finding) : -1;
    const finding: Sighting['finding'] = opened && at >= 0 ? [at, opened.side] : undefined;
    return bookmark && writeSighting({ bookmark, breakpoints, watches, across, finding });
  }

  /** Starts, or if it is on already, moves. Each launch of a program takes a session of its own. */
  go(given?: Move): void {
    const { obstacle, session, app } = this;
    const linked = given ? undefined : this.linked;
    const move = given ?? linked?.move ?? { kind: 'launch', launch: session?.capture ?? 0 };
    const capture =
      app.workspace.dialect && (launchOf(move, app.runs.latest?.captured) ?? session?.capture ?? 0);
    this.linked = undefined;
    if (obstacle) app.notice = obstacle;
    else if (session && !session.problems && session.capture === capture) session.move(move);
    else void this.start(move, capture);
    this.opened = linked?.opened;
  }

  pick(element: Element | undefined): void {
    const run = this.app.runs.latest;
    this.picked = element && !this.obstacle && !IS_EMBED ? { ...element, run } : undefined;
  }

  openSide(finding: Finding, side: number): void {
    this.go({ kind: 'moment', moment: finding.sides[side]!.moment });
    this.opened = { finding, side };
  }

  end(): void {
    this.starts++;
    this.session?.close();
    this.session = this.opened = undefined;
    this.isOn = false;
  }

  toggleBreakpoint(line = this.cursorLine): void {
    const file = this.app.workspace.activeFile.name;
    const others = this.breakpoints.filter((each) => each.file !== file || each.line !== line);
    const isNew = others.length === this.breakpoints.length;
    this.set({ breakpoints: isNew ? [...others, { file, line }] : others });
  }

  editCondition(line = this.cursorLine): void {
    const file = this.app.workspace.activeFile.name;
    const find = (): Breakpoint | undefined =>
      this.breakpoints.find((each) => each.file === file && each.line === line);
    if (!find()) this.toggleBreakpoint(line);
    if (!this.isOn) this.go();
    this.toEdit = find();
    this.app.pane = 'result';
  }

  set(
    change: Partial<Pick<this, 'breakpoints' | 'watches' | 'across' | 'isFollowingFocus'>>,
  ): void {
    Object.assign(this, change);
    this.session?.move({ kind: 'look' });
  }

  /** Keeps up with the workspace, and opens the position in the page's address. */
  follow(): void {
    const { workspace } = this.app;
    let { files, flags, data, generation } = workspace;
    $effect.pre(() => {
      const before = { files, flags, data, generation };
      ({ files, flags, data, generation } = workspace);
      const isSame = files === before.files && flags === before.flags && data === before.data;
      if (isSame && generation === before.generation) return;
      untrack(() => (generation === before.generation ? this.edited(before.files) : this.forget()));
    });
    if (!IS_EMBED) this.openLinked();
  }

  private edited(before: AppState['workspace']['files']): void {
    const { workspace } = this.app;
    this.leave();
    this.breakpoints = this.breakpoints
      .flatMap((each) => {
        const [old, now] = [before, workspace.files].map(
          (files) => files.find(({ name }) => name === each.file)?.text,
        );
        const line = old !== undefined && now !== undefined && movedLine(old, now, each.line);
        return line ? [{ ...each, line }] : [];
      })
      .filter(
        ({ file, line }, index, all) =>
          all.findIndex((other) => other.file === file && other.line === line) === index,
      );
  }

  private forget(): void {
    this.leave();
    [this.breakpoints, this.watches, this.across] = [[], [], undefined];
  }

  /** A position means nothing in other code. */
  private leave(): void {
    this.end();
    this.linked = undefined;
    if (readSighting(location.search))
      history.replaceState(null, '', withoutSighting(location.href));
  }

  /** Without stored code it would take the server, to which no link's code goes unasked. */
  private openLinked(): void {
    const { links, runs } = this.app;
    const sighting = readSighting(location.search);
    if (!sighting || !links.isUntouched) return;
    const { bookmark, finding: [at, side] = [-1, 0], ...settings } = sighting;
    const finding = runs.latest?.diagnostics[at]?.finding;
    Object.assign(this, settings);
    this.linked = { move: { kind: 'bookmark', bookmark }, opened: finding && { finding, side } };
    if (links.origin?.hasCode && !this.app.workspace.dialect) this.go();
    else this.app.notice = 'This link holds a position in the debugger. Press Debug to go there.';
  }

  private async start(first: Move, capture: number | undefined): Promise<void> {
    const { app } = this;
    const { workspace, runs, links, devices } = app;
    this.end();
    const start = this.starts;
    this.isOn = true;
    app.pane = 'code';
    app.notice = undefined;
    if (runs.running) runs.stop();
    const [{ Session }] = await Promise.all([
      import('./session.svelte.ts'),
      workspace.dataLoaded(),
    ]);
    // The launch follows an edited source, as it does for a run.
    if (workspace.needsFollowing && !links.isUntouched) await runs.inspect();
    if (start !== this.starts) return;
    const server = capture === undefined ? links.compiler : devices.executor(workspace.language);
    const session = (this.session = new Session(server, capture, (wants) => {
      const { breakpoints, watches, across, isFollowingFocus } = this;
      return { wants: { ...wants, watches, across }, breakpoints, isFollowingFocus };
    }));
    try {
      session.open(workspace.playgroundFor('run'), first);
    } catch (error) {
      if (!(error instanceof RunFailure)) throw error;
      session.fail(error);
    }
  }
}
