-- Grants a key that has no holder and no waiter, which is the common case. holders.lua describes
-- the stored format.
--
-- Uses:    call, nowMs, incrementCounter
-- Defines: formatHolder, grantUnusedKey, resetSharedToken

-- `options` is '<lease in milliseconds>[ <method>]'. Returns the lease and the holder's value.
local function formatHolder(options, token)
  local leaseMs, origin = string.match(options, '^(%d+)(.*)')
  return leaseMs, string.format('%.0f %.0f %.0f %s%s', nowMs + leaseMs, token, nowMs, ARGV[5], origin)
end

-- Grants of unused keys cannot conflict with each other, so they share one token and one value.
local sharedToken
local leaseByOptions, valueByOptions = {}, {}

local function grantUnusedKey(lock, name, options)
  sharedToken = sharedToken or incrementCounter()
  if not valueByOptions[options] then
    leaseByOptions[options], valueByOptions[options] = formatHolder(options, sharedToken)
  end
  call('HSET', lock, name, valueByOptions[options])
  call('PEXPIRE', lock, leaseByOptions[options])
  return sharedToken
end

-- Call after issuing any other token: later grants in this batch need a higher one.
local function resetSharedToken()
  sharedToken, valueByOptions = nil, {}
end
