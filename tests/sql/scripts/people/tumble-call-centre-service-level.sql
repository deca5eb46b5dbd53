-- The PBX exports date and time of day as two columns.
Create Table Calls (
  CallDate String,
  CallTime String,
  Queue String,
  Agent String,
  WaitSec Integer,
  TalkSec Integer,
  Csat TinyInt,
  StartedAt As Cast(CallDate || ' ' || CallTime As Timestamp(3)),
  Watermark For StartedAt As StartedAt - Interval '15' Minute
) With (
  'connector' = 'filesystem',
  'path' = 'inputs/calls.csv',
  'format' = 'csv',
  'csv.null-literal' = 'NULL'
);

Select Cast(window_start As Date) As ReportDate
     , Queue
     , Count(*) As Offered
     , Sum(Case When Agent Is Null Then 1 Else 0 End) As Abandoned
     , Cast(Count(Case When Agent Is Not Null And WaitSec <= 20 Then 1 End) * 100.0 / Count(*) As Decimal(5,1)) As ServiceLevel
     , Sum(TalkSec) / NullIf(Count(Agent), 0) As AvgHandleSec
     , Avg(Cast(Csat As Double)) As AvgCsat
From Table(Tumble(Table Calls, Descriptor(StartedAt), Interval '1' Day))
Group By window_start, window_end, Queue;
