/** The time since start-up leaves out sleep, so the date may rightly gain on it. */
const MOST_GAIN = 10;

/** The date to delete old things by. A clock that leaps years ahead must not take everything with it. */
export const cautiousNow = (): number => Math.min(Date.now(), performance.timeOrigin + performance.now() * MOST_GAIN);
