package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// garbageAllowed is more than a small command makes, so that it never collects.
	garbageAllowed = 32 << 20
	// Go takes a percentage of the live heap, or of 4 MiB if that is more.
	smallestHeap = 4 << 20
	leastPercent = 33
)

// paceCollector lets garbage grow to garbageAllowed, or to a third of the live heap if that is more.
// Go's own rule, as much garbage as is live, collects too often at the start and doubles a large heap.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100*garbageAllowed/max(live[0].Value.Uint64(), smallestHeap), leastPercent)))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{}) // again after the next collection
}
