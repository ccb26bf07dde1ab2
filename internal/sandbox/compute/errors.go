package compute

import (
	"net/http"
	"strings"
	"unicode"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// operationCode is the reason as an operation gives it.
func operationCode(e *core.Error) string {
	switch e.Reason {
	case "notFound", "alreadyExists":
		return "RESOURCE_" + upperSnake(e.Reason)
	case "invalid":
		return "INVALID_FIELD_VALUE"
	}
	return upperSnake(e.Reason)
}

func upperSnake(camel string) string {
	var snake strings.Builder
	for i, r := range camel {
		if i > 0 && unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToUpper(r))
	}
	return snake.String()
}

func inUse(path, user string) *core.Error {
	noun := strings.ToLower(upperSnake(kinds[collectionOf(path)].name))
	return core.BadRequest("resourceInUseByAnotherResource", "The %s resource '%s' is already being used by '%s'", noun, path, user)
}

// RoutingBusy refuses a change while a route or peering operation is in progress.
func RoutingBusy(what string) *core.Error {
	return core.BadRequest("badRequest", "There is a %s operation in progress on the local or peer network. Try again later.", what)
}

func quotaExceeded(metric string, limit int, where string) *core.Error {
	return core.Errorf(http.StatusForbidden, "quotaExceeded", "Quota '%s' exceeded.  Limit: %d.0 %s.", metric, limit, where).InOperation()
}
