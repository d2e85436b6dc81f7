export { Pending as Retry } from '../ui/progress-of.tsx';
