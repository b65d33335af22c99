import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/wording.ts';
import { runTool } from './command.ts';
import { entriesOf, findProgram } from './locate.ts';
import { fixFor, type Part } from './parts.ts';
import { confirm, note, withProgress } from './progress.ts';
import { findToolchain } from './toolchain.ts';

/** Installs what is missing: through conda where it is on PATH, otherwise through apt. */
export class Installer {
  private readonly conda = findProgram(['micromamba', 'mamba', 'conda']);
  private readonly apt = findProgram(['apt-get']);
  private aptIsFresh = false;

  constructor(private readonly prefix: string) {}

  /** False if the part could not be had; the user has then been told what would bring it. */
  async ensure(part: Part): Promise<boolean> {
    const isPresent = (): boolean => part.isPresent(findToolchain(this.prefix));
    if (isPresent()) return true;
    for (const install of [
      () => this.withConda(part),
      () => this.unpack(part),
      () => this.withApt(part),
    ]) {
      await install().catch((error: unknown) => note(messageOf(error)));
      if (isPresent()) return true;
    }
    note(`Without ${part.name}, ${part.without}. ${fixFor(part)}`);
    return false;
  }

  private async withConda({ name, conda: recipe }: Part): Promise<void> {
    const { conda } = this;
    if (!conda || !recipe || process.platform !== 'linux') return;
    const folder = join(this.prefix, recipe.folder);
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    const remove = (): void => rmSync(folder, { recursive: true, force: true });
    await withProgress(`Installing ${name} into ${folder}`, async (onLine) => {
      remove();
      try {
        const create = ['create', '--yes', '--prefix', folder, ...channel, ...recipe.packages];
        await runTool([conda, ...create], { onLine });
      } catch (error) {
        remove();
        throw error;
      }
    });
  }

  private async unpack({ name, deb }: Part): Promise<void> {
    const { apt } = this;
    if (!apt || !deb) return;
    const folder = join(this.prefix, deb.folder);
    const work = join(folder, 'download');
    await withProgress(`Unpacking ${name} into ${folder}`, async (onLine) => {
      mkdirSync(join(work, 'partial'), { recursive: true });
      const download = async (options: string[]): Promise<boolean> => {
        for (const choice of deb.choices) {
          const fetching = runTool([apt, ...options, 'download', choice], { onLine, cwd: work });
          if (
            await fetching.then(
              () => true,
              () => false,
            )
          )
            return true;
        }
        return false;
      };
      try {
        // The system's package lists may be stale or absent, and only root can renew those.
        const ownLists = ['-o', `Dir::State::Lists=${work}`, '-o', `Dir::Cache=${work}`];
        if (!(await download([]))) {
          await runTool([apt, ...ownLists, 'update'], { onLine }).catch(() => undefined);
          if (!(await download(ownLists)))
            throw new Error(`apt has no ${deb.choices.join(' or ')}.`);
        }
        await runTool(['dpkg-deb', '--extract', entriesOf(work, /\.deb$/)[0]!, folder]);
      } finally {
        rmSync(work, { recursive: true, force: true });
      }
    });
  }

  private async withApt({ name, apt: packages }: Part): Promise<void> {
    if (!this.apt || !packages) return;
    const apt = ['env', 'DEBIAN_FRONTEND=noninteractive', this.apt];
    if (process.getuid?.() !== 0) {
      const sudo = findProgram(['sudo']);
      const question = `Install ${name} with \`sudo apt-get install ${packages.join(' ')}\`?`;
      if (!sudo || !(await confirm(question))) return;
      // Asks for the password now, before a progress line can cover the prompt.
      await runTool([sudo, '--validate']);
      apt.unshift(sudo);
    }
    await withProgress(`Installing ${name} with apt`, async (onLine) => {
      // One unreachable source fails the update, though the others may be enough.
      if (!this.aptIsFresh) await runTool([...apt, 'update'], { onLine }).catch(() => undefined);
      this.aptIsFresh = true;
      const options = ['--yes', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=120'];
      await runTool([...apt, 'install', ...options, ...packages], { onLine });
    });
  }
}
