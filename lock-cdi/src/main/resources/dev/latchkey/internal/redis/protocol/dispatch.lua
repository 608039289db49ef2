-- Maps each verb to its function. Past the client's deadline, only operations that release or read
-- are executed.
--
-- Uses:    isPastDeadline, getRarePath, and acquire.lua and release.lua
-- Defines: dispatch
local function dispatch(lock, queue, verb, name, argument)
  if verb == 'release' then
    return release(lock, queue, name)
  elseif verb == 'keep' then
    return keepForMinimumHold(lock, queue, name, tonumber(argument))
  elseif verb == 'rollback' then
    return getRarePath().rollBackGrant(lock, queue, name, argument)
  elseif verb == 'snapshot' then
    return getRarePath().readSnapshot(lock, queue, argument)
  elseif verb == 'identify' then
    return getRarePath().readShardId()
  elseif isPastDeadline then
    return 'past-deadline'
  elseif verb == 'renew' then
    return renew(lock, name, tonumber(argument))
  elseif verb == 'renew-or-take' then
    return getRarePath().renewOrTake(lock, queue, name, argument)
  elseif verb == 'reclaim' then
    return getRarePath().reclaim(lock, name, argument)
  elseif verb == 'heartbeat' then
    return getRarePath().handleHeartbeat(lock, queue, name, argument)
  elseif verb == 'record-shard' then
    return getRarePath().recordShard(argument)
  elseif verb == 'raise' then
    return getRarePath().raiseCounter(lock, name, argument)
  elseif verb == 'revoke' then
    return getRarePath().revoke(lock, queue, name, argument == 'now')
  elseif verb == 'probe' then
    return getRarePath().probeHealth()
  end
  return acquire(lock, queue, name, argument, verb)
end
