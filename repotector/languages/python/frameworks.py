"""The public members of the framework classes that applications extend.

Each list serves a whole family of classes. A name too many only keeps its loss from being noticed.
"""

QUERY_MEMBERS = """
aaggregate abulk_create abulk_update acontains acount acreate adelete aearliest aexists aexplain
afirst aget aget_or_create aggregate ain_bulk aiterator alast alatest alias all annotate as_manager
aupdate aupdate_or_create auto_created bulk_create bulk_update check complex_filter contains
contribute_to_class count create creation_counter dates datetimes db db_manager deconstruct defer
delete difference distinct earliest exclude exists explain extra filter first from_queryset get
get_or_create get_queryset in_bulk intersection iterator last latest model name none only order_by
ordered prefetch_related query raw resolve_expression reverse select_for_update select_related union
update update_or_create use_in_migrations using values values_list
add aadd clear aclear remove aremove set aset instance through
"""
_VIEW = """
args as_view delete dispatch get head http_method_names http_method_not_allowed kwargs options patch
post put request setup view_is_async get_object get_queryset queryset initial
"""
_GENERIC_VIEW = """
allow_empty content_type context_object_name extra_context fields form_class form_invalid form_valid
get_allow_empty get_context_data get_context_object_name get_form get_form_class get_form_kwargs
get_initial get_login_url get_ordering get_paginate_by get_paginate_orphans get_paginator
get_permission_denied_message get_permission_required get_prefix get_redirect_field_name
get_redirect_url get_slug_field get_success_url get_template_names get_test_func has_permission
handle_no_permission login_url model object object_list ordering page_kwarg paginate_by
paginate_orphans paginate_queryset paginator_class pattern_name permanent permission_denied_message
permission_required pk_url_kwarg prefix query_pk_and_slug query_string raise_exception
redirect_field_name render_to_response response_class slug_field slug_url_kwarg success_url
template_engine template_name template_name_field template_name_suffix test_func url
"""
_API_VIEW = """
action action_map allowed_methods authentication_classes basename check_object_permissions
check_permissions check_throttles content_negotiation_class create default_response_headers
description destroy detail determine_version filter_backends filter_queryset finalize_response
format_kwarg get_authenticate_header get_authenticators get_content_negotiator get_exception_handler
get_exception_handler_context get_extra_action_url_map get_extra_actions get_format_suffix
get_paginated_response get_parser_context get_parsers get_permissions get_renderer_context
get_renderers get_serializer get_serializer_class get_serializer_context get_success_headers
get_throttles get_view_description get_view_name handle_exception headers initialize_request list
lookup_field lookup_url_kwarg metadata_class name paginate_queryset pagination_class paginator
parser_classes partial_update perform_authentication perform_content_negotiation perform_create
perform_destroy perform_update permission_classes permission_denied raise_uncaught_exception
renderer_classes response retrieve reverse_action schema serializer_class settings suffix
throttle_classes throttled update versioning_class
"""
_COMMAND = """
add_arguments add_base_argument base_stealth_options check check_migrations create_parser execute
get_check_kwargs get_version handle help missing_args_message output_transaction print_help
requires_migrations_checks requires_system_checks run_from_argv stderr stdout stealth_options style
suppressed_base_arguments
"""
_FORM = """
add_error add_initial_prefix add_prefix as_div as_p as_table as_ul auto_id base_fields
declared_fields bound_field_class changed_data clean cleaned_data data default_renderer
empty_permitted error_class errors field_order fields files full_clean get_context
get_initial_for_field has_changed has_error hidden_fields initial instance is_bound is_multipart
is_valid label_suffix media non_field_errors order_fields prefix render renderer save save_m2m
template_name template_name_div template_name_label template_name_p template_name_table
template_name_ul use_required_attribute validate_unique validate_constraints visible_fields
"""
_SERIALIZER = """
Meta allow_null bind build_field build_nested_field build_property_field build_relational_field
build_standard_field build_unknown_field build_url_field context create data default
default_empty_html default_error_messages default_validators error_messages errors fail field_name
fields get_attribute get_default get_default_field_names get_extra_kwargs get_field_names get_fields
get_initial get_unique_for_date_validators get_unique_together_constraints
get_unique_together_validators get_uniqueness_extra_kwargs get_validators get_value help_text
include_extra_kwargs initial initial_data instance is_valid label many_init parent partial read_only
required root run_validation run_validators save serializer_choice_field serializer_field_mapping
serializer_related_field serializer_related_to_field serializer_url_field set_value source
source_attrs style to_internal_value to_representation update url_field_name validate
validate_empty_values validated_data validators write_only child
"""

# Each key is a pattern for the dotted names of a family.
FAMILIES = {
    r"django\.db\.models\.(\w+\.)?(Manager|QuerySet)": QUERY_MEMBERS,
    r"django\.views\.(\w+\.)*(Template|Redirect|Detail|List|Form|Create|Update|Delete|)View"
    r"|django\.contrib\.auth\.mixins\.\w+": _VIEW + _GENERIC_VIEW,
    r"rest_framework\.(views|generics|mixins|viewsets)\.\w+": _VIEW + _API_VIEW,
    r"django\.forms\.(\w+\.)?(Model)?Form": _FORM,
    r"rest_framework\.serializers\.(Hyperlinked)?(Model)?Serializer": _SERIALIZER,
    r"sqlalchemy\.[\w.]*\.(AsyncAttrs|MappedAsDataclass)": "awaitable_attrs",
    r"flask_login\.(mixins\.)?UserMixin": "is_active is_authenticated is_anonymous get_id",
    r"django\.core\.management\.(base\.)?BaseCommand": _COMMAND,
}
