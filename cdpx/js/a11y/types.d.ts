/** Red, green and blue from 0 to 255, and alpha from 0 to 1. */
type Colour = [number, number, number, number];
