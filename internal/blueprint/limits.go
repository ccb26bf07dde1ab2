package blueprint

import (
	"time"
)

// MaxInstances is the most node instances that a deployment may have.
const MaxInstances = 25_000

// These limits turn runaway input into a quick refusal. docs/language.md states them.
// Each is low enough that a run at the limit fits in 4 GB.
const (
	maxNesting     = 200
	maxImportDepth = 50
	maxImports     = 1000
	fetchTimeout   = 30 * time.Second

	// maxValues bounds a blueprint with its imports and scripts, with aliases
	// expanded; a data type's defaults; and the work of one evaluation. See weigh.
	maxValues = 2_000_000
	// maxReferences bounds a chain of inputs and properties that read each other.
	maxReferences = 500
	// maxFindings bounds what one mistake, repeated throughout a file, can gather.
	maxFindings = 10_000
)

// weigh is how many values a text counts as.
func weigh(text string) int { return 1 + len(text)/16 }
