// The administrator's routes: tokens and the audit log.
#include "api/request.h"

static const grnn_option token_fields[] = {
    {API_FIELD(role, CHOICE), .choices = api_role_names, .fallback = -1,
     .help = "What the token may do. Required."},
    {API_FIELD(name, TEXT), .help = "Who holds it, for the audit log."},
    {API_FIELD(expires_in, INTEGER), .minimum = 1, .maximum = 3e9,
     .help = "Seconds until it expires; by default it never does."},
    {0},
};

static const grnn_option audit_fields[] = {
    API_LIMIT_FIELD,
    {"after", GRNN_OPTION_INTEGER, offsetof(api_fields, after_entry), .maximum = GRNN_MAX_SEED,
     .help = "The last id of the page before. Entries come oldest first."},
    {API_FIELD(action, TEXT), .help = "Only entries of this action."},
    {API_FIELD(item_id, TEXT), .help = "Only entries that name this item, also in their details."},
    {API_FIELD(token_id, TEXT), .help = "Only what this token did."},
    {0},
};

static grnn_status issue(api_request *request, grnn_error *error) {
    if (request->fields.role < 0)
        return GRNN_FAIL_PARAM(error, "role", "role is required: admin, owner or consumer");
    return api_call(request, service_issue_token,
                    grnn_options_to_json(token_fields, &request->fields), MHD_HTTP_CREATED,
                    api_reply_answer);
}

static grnn_status revoke_token(api_request *request, grnn_error *error) {
    (void)error;
    return api_call(request, service_revoke_token, api_name_item(request), MHD_HTTP_OK,
                    api_reply_answer);
}

static grnn_status list_audit(api_request *request, grnn_error *error) {
    (void)error;
    return api_call(request, service_list_audit,
                    grnn_options_to_json(audit_fields, &request->fields), MHD_HTTP_OK,
                    api_reply_answer);
}

const api_route api_access_routes[] = {
    {"GET", "/v1/tokens", API_ADMIN, api_list, "token", .fields = api_list_fields},
    {"POST", "/v1/tokens", API_ADMIN, issue, .fields = token_fields},
    {"GET", "/v1/tokens/{id}", API_ADMIN, api_show, .kind = "token"},
    {"DELETE", "/v1/tokens/{id}", API_ADMIN, revoke_token, .kind = "token"},
    {"GET", "/v1/audit", API_ADMIN, list_audit, .fields = audit_fields},
    {0},
};
