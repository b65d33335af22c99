import { splitFiles } from '../../core/data/files.ts';
import { failure, RunFailure } from '../../core/diagnostics.ts';
import { prepareJob } from '../../core/job.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import type { RunRequest } from '../../core/playground.ts';
import { asSource } from '../../core/source/files.ts';
import { messageOf } from '../../core/wording.ts';
import { capturedTarget } from '../../ptx/debugger/captured-target.ts';
import { Debugger } from '../../ptx/debugger/debugger.ts';
import { launchTarget } from '../../ptx/debugger/launch-target.ts';
import type { Target } from '../../ptx/debugger/target.ts';
import { nextTask } from '../next-task.ts';
import { compile } from '../simulator/compile.ts';
import { askServer, hearServer } from '../worker-side.ts';
import type { FromDebugger, Move, ToDebugger } from './messages.ts';

/** While the user thinks, the run is taken on for this long in all, to find where the scrubber ends. */
const SURVEY_MS = 4000;
const SURVEY_SLICE_MS = 200;
const SURVEY_AFTER_MS = 150;

const post = (message: FromDebugger): void => postMessage(message);

let session: Debugger;
let queue = Promise.resolve();
let surveyed = 0;
let isSurveying = false;
let surveyTimer: ReturnType<typeof setTimeout> | undefined;

/** The server runs the program up to the launch, and the launch runs here. */
async function capture(request: RunRequest, launch: number): Promise<Target> {
  const { capture: captured, outcome = 'host-error', diagnostics } = await askServer(request);
  if (captured) {
    const files = splitFiles(request).sources.map(asSource);
    return capturedTarget(captured, { files, flags: request.flags ?? [] });
  }
  const message = `The program did not get to ${launch === 0 ? 'any launch' : `launch ${launch + 1}`}.`;
  const hasReason = diagnostics.some(({ severity }) => severity === 'error');
  throw hasReason && outcome !== 'ok'
    ? new RunFailure(outcome, diagnostics)
    : failure('launch-error', 'no-launch', message);
}

async function open(request: RunRequest): Promise<void> {
  const target = await (request.capture === undefined
    ? launchTarget(prepareJob(request, DEFAULT_LIMITS), compile)
    : capture(request, request.capture));
  session = await Debugger.open(target, { breathe: nextTask });
  post({ type: 'opened', ptx: target.ptx.replace(/^[ \t]*\.section[^]*/m, '') });
}

function perform(move: Move, frame: number): Promise<void> | undefined {
  switch (move.kind) {
    case 'look':
      return undefined;
    case 'step':
      return session.step(move.step, frame);
    case 'back':
      return session.stepBack(move.step);
    case 'continue':
      return session.continue();
    case 'cursor':
      return session.runTo(move.cursor);
    case 'reverse':
      return session.reverse();
    case 'focus':
      return session.focus(move.block, move.thread);
    case 'launch':
      return session.goToLaunch(move.launch);
    case 'scrub':
      return session.scrub(move.work);
    case 'moment':
      return session.goToMoment(move.moment);
    case 'bookmark':
      return session.goToBookmark(move.bookmark);
    case 'written':
      return session.whoWrote(move.written);
  }
}

async function handle(message: ToDebugger): Promise<void> {
  if (message.type === 'open') await open(message.request);
  if (message.type === 'evaluate') {
    const { expression, frame, line } = message;
    post({ type: 'evaluated', node: await session.hover(expression, frame, line) });
  }
  if (message.type !== 'move') return;
  const { wants, breakpoints, isFollowingFocus } = message.settings;
  session.setBreakpoints(breakpoints);
  session.isFollowingFocus = isFollowingFocus;
  await perform(message.move, wants.frame);
  const view = await session.view(message.move.kind === 'look' ? wants : { ...wants, frame: 0 });
  post({ type: 'extent', extent: session.extent });
  post({ type: 'stopped', view });
}

async function survey(): Promise<void> {
  const startedAt = performance.now();
  isSurveying = true;
  await session.survey(SURVEY_SLICE_MS);
  isSurveying = false;
  surveyed += performance.now() - startedAt;
  post({ type: 'extent', extent: session.extent });
}

function enqueue(work: () => Promise<void>, restMs: number): void {
  clearTimeout(surveyTimer);
  const last = (queue = queue.then(work).then(
    () => {
      if (queue === last && surveyed < SURVEY_MS && !session.extent.isEnd)
        surveyTimer = setTimeout(() => enqueue(survey, 0), restMs);
    },
    (error: unknown) => {
      const { diagnostics } =
        error instanceof RunFailure ? error : failure('host-error', 'internal', messageOf(error));
      post({ type: 'failed', diagnostics });
    },
  ));
}

onmessage = ({ data }: MessageEvent<ToDebugger>) => {
  if (data.type === 'from-server') return hearServer(data.event);
  if (data.type === 'pause' || isSurveying) session.pause();
  if (data.type !== 'pause') enqueue(() => handle(data), SURVEY_AFTER_MS);
};
