/** The isolated world in which the recorder reads pages. A product must be kept out of it. */
export const RECORDER_WORLD = 'tabwitness-recorder';

/** The function that the recorder's world reports through. Its calls carry secrets: no product may see them. */
export const RECORDER_BINDING = 'tabwitnessReport';
