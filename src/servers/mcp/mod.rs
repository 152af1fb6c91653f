//! The MCP server: read-only tools with which an agent can list, read and check skills.

mod catalog;
mod checking;
mod reading;
mod skills;
mod tools;
mod transport;

use std::fmt;
use std::io::{Read, Write};

use anyhow::Result;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomRequest, CustomResult, ErrorCode,
    GetSkillRequestParams, GetSkillResult, Implementation, ListResourcesResult, ListSkillsResult, ListToolsResult,
    PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::config::Flags;
use crate::parallel;
use crate::text::safe::{SafeText, safe};
use crate::text::words;
use catalog::Catalog;

pub use catalog::ServedPaths;

/// Serves one client until it closes `input`.
pub fn serve(
    served: ServedPaths,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
        match Server(served).serve(transport::Lines::new(input, output)).await {
            Ok(session) => {
                session.waiting().await?;
                Ok(())
            }
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    })
}

struct Server(ServedPaths);

impl Server {
    /// Answers a request that is no tool call, and so has only protocol errors.
    fn answer<T>(&self, reply: impl FnOnce(&Catalog) -> Result<T>) -> Result<T, ErrorData> {
        let result = parallel::guard(|| reply(&self.0.catalog(Flags::default())?));
        result.map_err(|bug| protocol_error(ErrorCode::INTERNAL_ERROR, &SafeText::line(&bug)))?.map_err(|error| {
            let code = if error.is::<BadCall>() { ErrorCode::INVALID_PARAMS } else { ErrorCode::INTERNAL_ERROR };
            protocol_error(code, &SafeText::line(&format!("{error:#}")))
        })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().enable_skills().build())
            .with_server_info(Implementation::new("skillcheck", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let reply = parallel::guard(|| tools::call(&self.0, &call.name, call.arguments.unwrap_or_default()));
        let content = |text: &SafeText| vec![ContentBlock::text(text.as_str())];
        match reply.map_err(|bug| protocol_error(ErrorCode::INTERNAL_ERROR, &SafeText::line(&bug)))? {
            Ok(text) => Ok(CallToolResult::success(content(&text)).into()),
            Err(error) => {
                let cause = SafeText::line(&format!("{error:#}"));
                if error.is::<BadCall>() {
                    Err(protocol_error(ErrorCode::INVALID_PARAMS, &cause))
                } else {
                    Ok(CallToolResult::error(content(&cause)).into())
                }
            }
        }
    }

    async fn list_skills(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListSkillsResult, ErrorData> {
        self.answer(|catalog| Ok(ListSkillsResult::with_all_items(skills::list(catalog))))
    }

    async fn get_skill(
        &self,
        request: GetSkillRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetSkillResult, ErrorData> {
        self.answer(|catalog| skills::get(catalog, &request.uri).map(GetSkillResult::new))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        self.answer(|catalog| Ok(ListResourcesResult::with_all_items(skills::resources(catalog))))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        self.answer(|catalog| Ok(ReadResourceResult::new(vec![skills::read(catalog, &request.uri)?]).into()))
    }

    /// rmcp also calls this for a known request whose parameters it cannot parse.
    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        Err(match request.method.as_str() {
            "tools/call" => protocol_error(
                ErrorCode::INVALID_PARAMS,
                &safe!("a call needs a tool's `name` and an object of `arguments`"),
            ),
            "skills/get" | "resources/read" => {
                protocol_error(ErrorCode::INVALID_PARAMS, &safe!("the request needs a `uri`"))
            }
            other => protocol_error(ErrorCode::METHOD_NOT_FOUND, &safe!("unknown method {}", words::quote(other))),
        })
    }
}

fn protocol_error(code: ErrorCode, message: &SafeText) -> ErrorData {
    ErrorData::new(code, message.to_string(), None)
}

/// A request that does not fit the schema, or names an unknown tool or resource. It becomes a protocol error.
///
/// An unknown skill, rule or target in a tool call is not one. That goes into the result, where the model sees it.
#[derive(Debug)]
pub struct BadCall(pub String);

impl fmt::Display for BadCall {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
