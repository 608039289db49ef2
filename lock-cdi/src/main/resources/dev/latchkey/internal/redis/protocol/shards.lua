-- Detects a restart or a failover of a shard that an endpoint hides, and that has no watched metadata.
--
-- Uses:    call, metadataKey, startRecovery, readInfo
-- Defines: readShardId, recordShard
local SHARD_ID_LENGTH, MAX_RECORDED_SHARDS = 10, 500

-- Returns '' if INFO is denied.
local function readShardId()
  local runId = readInfo('server')('run_id')
  if not runId then return '' end
  return string.sub(redis.sha1hex(runId .. (readInfo('replication')('master_replid2') or '')), 1, SHARD_ID_LENGTH)
end

-- Runs on the watched shard, whose own restarts inspect.lua detects.
local function recordShard(shardId)
  local shardIds = call('HGET', metadataKey, 'shards') or ''
  if shardId ~= readShardId() and not string.find(shardIds, shardId, 1, true) then
    local maxLength = MAX_RECORDED_SHARDS * (SHARD_ID_LENGTH + 1)
    call('HSET', metadataKey, 'shards', string.sub(shardId .. ' ' .. shardIds, 1, maxLength))
    startRecovery()
  end
  return 1
end
