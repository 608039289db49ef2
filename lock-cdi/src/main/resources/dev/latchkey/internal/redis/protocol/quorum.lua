-- Operations that only the servers of a quorum receive.
--
-- Uses:    call, REVOKED, CONFLICT, nowMs, counter, saveCounter, refusalEndMs, resetSharedToken, grant,
--          and holders.lua, holder_expiry.lua and release.lua
-- Defines: raiseCounter, rollBackGrant, renewOrTake

-- Makes every later token greater than `token`, and replies whether `name` holds the lock.
local function raiseCounter(lock, name, token)
  if tonumber(token) > counter then
    saveCounter(tonumber(token))
    resetSharedToken()
  end
  return readLiveHolder(lock, name) and 1 or 0
end

-- Each acquire gets a new token, so a late rollback cannot release a later grant to `name`.
local function rollBackGrant(lock, queue, name, token)
  local value = readLiveHolder(lock, name)
  return value and string.match(value, '^%d+ (%d+)') == token and release(lock, queue, name) or 0
end

-- If this server missed the grant, it replies 0 but records the holder, so that the next renewal
-- succeeds here and the lock survives the loss of another server. If another holder has the key, it
-- replies CONFLICT.
local function renewOrTake(lock, queue, name, options)
  if renew(lock, name, tonumber(string.match(options, '^%d+'))) == 1 then
    return 1
  end
  local holders = summarizeHolders(lock)
  if not hasCapacity(parseMaxHolders(name), holders.count, holders.maxHolders) then
    return CONFLICT
  elseif nowMs >= refusalEndMs and not readLiveHolder(lock, name .. REVOKED) then
    grant(lock, queue, name, options)
  end
  return 0
end
