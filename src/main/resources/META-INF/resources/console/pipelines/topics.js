// A developer's topology has any number of sources and targets, and a pipeline with wrong settings has none.

export const sourcesOf = ({ sources, source }) => sources ?? (source ? [source] : []);

export const targetsOf = ({ targets, target }) => targets ?? (target ? [target] : []);
