/**
 * All that the page takes from the wording of replies, which are written for a terminal.
 * tests/server/test_wording.py tries each pattern, by its name, on a real reply.
 */

export const MATERIAL_COUNT = /Found (\d) material/;
export const NUMBERED_FINDINGS = /(?:\n {2}\d+\. .*)+\n?/;
export const PLAN = /\n(?:Data|Plot|Picture)(?: [A-Z])?: [\s\S]*$/;
export const PLAN_PART = /^((?:Data|Plot|Picture)(?: [A-Z])?): (.*)/;
export const ALIGNED_TABLE = /((?:^ {2}(?=.*\S {2}).*\n?){2,})/m;
export const LISTED_CONTENTS = /(\nIt has \d+ fields?)?:(?:\n {2}.*)+/g;
export const ASKS_FOR_LAYOUT = /--shape/;
