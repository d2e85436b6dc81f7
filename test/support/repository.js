import { execFileSync } from 'node:child_process';

/** Makes `cwd` a repository, and returns a function that runs git there, in the sandbox's environment. */
export function newRepository(box, cwd = box.cwd) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd, env: box.env, encoding: 'utf8', stdio: 'pipe' });
  git.commitAll = () => {
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message', 'Work');
  };
  git('init', '--quiet', '--initial-branch=main');
  return git;
}
