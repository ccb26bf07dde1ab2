package lifecycle

import (
	"testing"

	"github.com/gcp-provision/gcp-provision/gcp"
)

func TestRefIn(t *testing.T) {
	const disks, topics = "projects/p/zones/z/disks/", "//pubsub.googleapis.com/projects/p/topics/"
	for _, c := range []struct{ wanted, text, want string }{
		{disks + "a", "b", disks + "b"},
		{disks + "a", "zones/y/disks/b", "projects/p/zones/y/disks/b"},
		{disks + "a", "https://www.googleapis.com/compute/beta/" + disks + "b", disks + "b"},
		{disks + "a", disks + "..", disks + "%2E%2E"},
		{disks + "a", disks + "b?fields=id", disks + "b%3Ffields=id"},
		{topics + "a", "https://pubsub.googleapis.com/v1/projects/p/topics/B", topics + "B"},
		{"//storage.googleapis.com/b/site/o/css%2Fmain.css", "css/main.css", "//storage.googleapis.com/b/site/o/css%2Fmain.css"},
		{"//storage.googleapis.com/b/a", "gs://site/", "//storage.googleapis.com/b/site"},
	} {
		if got := refIn(gcp.Ref(c.wanted), c.text); got != gcp.Ref(c.want) {
			t.Errorf("%s beside %s: got %s, want %s", c.text, c.wanted, got, c.want)
		}
	}
}
