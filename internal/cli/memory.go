package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// garbageAllowance is how much garbage a small heap may gather.
	garbageAllowance = 24 << 20
	// leanestPercent bounds the collector's work on a larger heap.
	leanestPercent = 30
	// From hugeHeap on, marking misses the processor's caches and costs more than
	// it saves, so Go's own rule holds again.
	hugeHeap = 192 << 20
	// Garbage may not double a heap past fullHeap, so that the documented limits fit in 4 GB.
	fullHeap = 1200 << 20
	// smallestHeap is the size that the runtime's percentage applies to at least.
	smallestHeap = 4 << 20
)

// paceCollector replaces Go's rule, by which garbage may double the heap. That
// collects too often for a short command, and too rarely for a large fleet.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(sample)
	live := max(sample[0].Value.Uint64()+sample[1].Value.Uint64(), smallestHeap)
	percent := max(100*garbageAllowance/live, leanestPercent)
	if live >= hugeHeap {
		percent = min(max(100*fullHeap/live, 100+leanestPercent)-100, 100)
	}
	debug.SetGCPercent(int(percent))
	// Nothing refers to this object, so its cleanup follows the next collection.
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}
