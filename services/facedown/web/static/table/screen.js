// The kinds of screen. The style sheets repeat these queries.

/** A phone, upright or on its side: the seats are a grid, and long lists of options are menus. */
export const PHONE = matchMedia("(max-width: 700px), (max-height: 500px)");
