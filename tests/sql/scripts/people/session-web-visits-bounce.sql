CREATE TABLE page_views (
    viewed_at_iso STRING,
    visitor_id    STRING,
    page_url      STRING,
    referrer      STRING,
    user_agent    STRING,
    viewed_at AS TO_TIMESTAMP(viewed_at_iso, 'yyyy-MM-dd''T''HH:mm:ss'),
    WATERMARK FOR viewed_at AS viewed_at - INTERVAL '1' MINUTE
) WITH (
    'connector' = 'filesystem',
    'path' = 'inputs/pageviews.tsv',
    'format' = 'csv',
    'csv.field-delimiter' = U&'\0009',
    'csv.null-literal' = '-'
);

with

humans as (

    select
        visitor_id,
        viewed_at,
        lower(split_index(page_url, '?', 0)) as page_path,
        regexp_extract(referrer, '^https?://(?:www\.)?([^/]+)', 1) as referrer_host
    from page_views
    where position('Bot' in user_agent) = 0

),

visits as (

    select
        visitor_id,
        window_start as visit_start,
        count(*) as page_count,
        min(referrer_host) as source,
        max(case when page_path = '/signup' then 1 else 0 end) as signed_up,
        timestampdiff(second, min(viewed_at), max(viewed_at)) as duration_seconds
    from table(session(table humans partition by visitor_id, descriptor(viewed_at), interval '30' minute))
    group by visitor_id, window_start, window_end

),

final as (

    select *, page_count = 1 as is_bounce from visits

)

select * from final
