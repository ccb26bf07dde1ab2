package blueprint

import (
	"time"
)

// MaxInstances is the most node instances that a deployment may have.
const MaxInstances = 100000

// These limits turn runaway input into a quick refusal. docs/language.md states them.
const (
	maxNesting     = 200
	maxImportDepth = 50
	maxImports     = 1000
	fetchTimeout   = 30 * time.Second

	// maxValues bounds a file with its aliases expanded, a data type's defaults,
	// and the work of one evaluation. See weigh.
	maxValues = 10_000_000
	// maxReferences bounds a chain of inputs and properties that read each other.
	maxReferences = 500
)

// weigh is how many values a text counts as.
func weigh(text string) int { return 1 + len(text)/16 }
