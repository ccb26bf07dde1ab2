package state

import (
	"fmt"
	"maps"
	"testing"
)

// vmAttributes are about 4 KB of JSON, shaped like an API's reply.
func vmAttributes(i int) Values {
	attributes := Values{"name": fmt.Sprint("vm-", i), "script": "login hunter2"}
	for field := range 16 {
		attributes[fmt.Sprint("field", field)] = Values{
			"selfLink": fmt.Sprintf("https://www.googleapis.com/compute/v1/projects/acme/zones/us-east1-b/disks/vm-%d-%d", i, field),
			"licenses": []any{"https://www.googleapis.com/compute/v1/projects/debian-cloud/global/licenses/debian-12"},
			"sizeGb":   int64(10), "autoDelete": true,
		}
	}
	return attributes
}

// install writes each instance six times, and waits once for every 500.
func install(b *testing.B, at Location, keys *Keyring, count int) {
	store := must(Open(b.Context(), at, with(keys, "hunter2")))(b)
	for i := range count {
		key, attributes := fmt.Sprint("vm", i), vmAttributes(i)
		wait := store.Write(put(key, nil))
		for step := range 5 {
			attributes = maps.Clone(attributes)
			attributes["step"] = int64(step)
			wait = store.Write(put(key, attributes))
		}
		if i%500 == 0 {
			check(b, wait(b.Context()))
		}
	}
	check(b, store.Close())
}

func BenchmarkInstall(b *testing.B) {
	for _, count := range []int{2000, 20000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				install(b, Local(b.TempDir(), "default"), newKeys(b), count)
			}
		})
	}
}

func BenchmarkRead2000(b *testing.B) {
	at, keys := Local(b.TempDir(), "default"), newKeys(b)
	install(b, at, keys, 2000)
	b.SetBytes(int64(len(must(at.read(b.Context(), snapshotFile))(b))))
	for b.Loop() {
		must(Read(b.Context(), at, with(keys)))(b)
	}
}
