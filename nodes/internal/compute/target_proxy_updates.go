package compute

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// withOddPath suits the two methods of global HTTP(S) proxies whose paths lack "global".
func withOddPath(update lifecycle.Update) lifecycle.Update {
	send := update.Send
	update.Send = func(e lifecycle.Edit) []gcp.Request {
		if _, collection, name := e.Ref.Split(); collection != "targetSslProxies" && isGlobal(e.Ref) {
			e.Ref = gcp.Ref("projects/"+e.Ref.Project()).Child(collection, name)
		}
		return send(e)
	}
	return update
}

// orNone suits a setter whose field is cleared by the value NONE.
func orNone(update lifecycle.Update) lifecycle.Update {
	send := update.Send
	update.Send = func(e lifecycle.Edit) []gcp.Request {
		e.Next = fields.Merge(object{update.Fields: "NONE"}, e.Next)
		return send(e)
	}
	return update
}

func hasPatch(proxy gcp.Ref) bool {
	return proxy.Collection() == "targetHttpsProxies" || proxy.Collection() == "targetHttpProxies" && isGlobal(proxy)
}
