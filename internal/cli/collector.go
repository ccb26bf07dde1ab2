package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// firstHeapPercent makes the first collection come at 32 MiB in place of 4, which a small command never reaches.
const firstHeapPercent = 800

// collectLate puts off the first garbage collection, and leaves the later ones as they were.
func collectLate() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(firstHeapPercent)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
