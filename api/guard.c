// Who may ask. Checking Host and Origin keeps out web pages, also those that rebind their name.
#include <arpa/inet.h>
#include <stdio.h>
#include <strings.h>

#include "api/request.h"

static bool is_listed(const char *list, const char *name) {
    for (size_t length; *(list += strspn(list, ", ")); list += length) {
        length = strcspn(list, ", ");
        if (length == strlen(name) && strncasecmp(list, name, length) == 0)
            return true;
    }
    return false;
}

// An address cannot be rebound, so a server that is open to the network accepts any.
static bool is_own_address(const api_server *server, const char *name) {
    struct in_addr four;
    struct in6_addr six;
    if (inet_pton(AF_INET, name, &four) == 1)
        return !server->is_loopback || ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET;
    return inet_pton(AF_INET6, name, &six) == 1 &&
           (!server->is_loopback || IN6_IS_ADDR_LOOPBACK(&six));
}

static bool is_own_host(const api_server *server, const char *host) {
    bool is_bracketed = host[0] == '[';
    grnn_text name;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(host + is_bracketed, is_bracketed ? "]" : ":"),
             host + is_bracketed);
    return strcasecmp(name, "localhost") == 0 || is_own_address(server, name) ||
           is_listed(server->settings->allowed_hosts, name);
}

const char *api_allowed_origin(const api_request *request) {
    const char *origin = api_header(request, "Origin");
    return origin && is_listed(request->server->settings->allowed_origins, origin) ? origin : NULL;
}

grnn_status api_check_origin(const api_request *request, grnn_error *error) {
    const char *host = api_header(request, "Host"), *origin = api_header(request, "Origin");
    if (host && !is_own_host(request->server, host))
        return API_FAIL(error, API_FORBIDDEN, "Host", "this host name is not in allowed_hosts");
    if (api_allowed_origin(request))
        return GRNN_OK;
    const char *authority = origin ? strstr(origin, "://") : NULL;
    if (origin && (!host || !authority || strcasecmp(authority + 3, host) != 0))
        return API_FAIL(error, API_FORBIDDEN, "Origin", "this origin is not in allowed_origins");
    return GRNN_OK;
}

grnn_status api_check_token(api_request *request, grnn_error *error) {
    const char *header = api_header(request, "Authorization");
    if (!header || strncasecmp(header, "Bearer ", 7) != 0)
        return API_FAIL(error, API_UNAUTHORIZED, "Authorization",
                        "send the header \"Authorization: Bearer TOKEN\"; the first token is in "
                        "the state directory's admin.token");
    return service_authenticate(request->server->service, header + 7, &request->call.caller, error);
}

grnn_status api_check_role(api_request *request, grnn_error *error) {
    api_role held = request->call.caller.role, needed = request->route->role;
    if (held <= needed)
        return GRNN_OK;
    return API_FAIL(error, API_FORBIDDEN, "Authorization",
                    "this route needs the role %s, and the token has the role %s",
                    api_role_names[needed], api_role_names[held]);
}
