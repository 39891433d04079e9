import { execSync } from 'node:child_process';

/** The tests run the build, so it must never be stale. */
export default function build() {
  execSync('npm run --silent build', { stdio: 'inherit' });
}
